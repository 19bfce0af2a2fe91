"""English words that say nothing about a document's topic."""

STOP_WORDS = frozenset(
    """
    a about above according across actually after afterwards again against ago all almost alone along already
    also although always am among amongst an and another any anybody anyone anything anyway anywhere are aren
    around as at away back be became because become becomes becoming been before behind being below beside
    besides between beyond both but by came can cannot come comes could couldn did didn do does doesn doing don
    done down during each eight either else elsewhere enough especially etc even ever every everybody everyone
    everything everywhere except far few first five for former four from further furthermore get gets getting
    give given go goes going gone got had hadn has hasn have haven having he hence her here hereby herein hers
    herself him himself his how however i if in including indeed instead into is isn it its itself just last
    later latter least less let like ll lot made make makes making many may maybe me meanwhile might mine more
    moreover most mostly much must my myself namely near nearly neither never nevertheless next nine no nobody
    none nor not nothing now nowhere of off often on once one ones only onto or other others otherwise our ours
    ourselves out over own per perhaps put quite rather re really respectively said same say saying says second
    see seem seemed seems seen seven several shall she should shouldn since six so some somebody someone
    something sometimes somewhere still such take taken takes ten than that the their theirs them themselves
    then there thereafter thereby therefore therein thereof these they thing things third this those though
    three through throughout thus to together told too took toward towards two under unless until up upon us
    use used uses using various ve very via was wasn way we well went were weren what whatever when whenever
    where whereas whereby wherein wherever whether which while who whoever whole whom whose why will with within
    without would wouldn yes yet you your yours yourself yourselves lrb rrb lsb rsb
    """.split()
)

# Fillers, transcribers' marks, and the words by which speakers name each other. A report of talk has none of them.
SPOKEN_WORDS = frozenset(
    """
    ah eh er erm hm hmm huh mm mhm oh uh um yeah yep yes okay ok alright gonna wanna gotta kinda cause like just
    well so really actually know mean think guess maybe vocalsound disfmarker nonvocalsound inaudible crosstalk
    i me my you your we us our m re ll ve d don t
    """.split()
)


def is_content_word(token: str) -> bool:
    return len(token) > 2 and token.isalpha() and token not in STOP_WORDS
