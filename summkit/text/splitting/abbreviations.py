"""English words whose full stop need not end a sentence. All are lower-cased and lack that stop."""

NEVER_FINAL = frozenset(
    """
    mr mrs ms messrs mme dr drs prof rev fr hon pres gov sen sens rep reps amb atty supt insp det
    gen maj col lt capt cmdr adm sgt cpl pvt pfc spc brig mt e.g i.e eg ie cf viz vs approx incl excl w.r.t
    """.split()
)
"""Titles and connectives, which lead into the next word."""

ALSO_WORDS = frozenset({"ms", "gen", "rep", "col", "det", "rev", "hon", "fr", "mt", "sen", "ie"})
"""Those of `NEVER_FINAL` that are units or plain words when a cased text has them in lower case."""

BEFORE_LABEL = frozenset(
    """
    fig figs eq eqs eqn eqns no nos nr vol vols pp p pg ch chap sec secs sect art arts para par tab tbl ref refs
    ex app appl ser pat pub publ cat ver ed op ca thm lem prop def cor alg suppl supp ext tel rs
    jan feb mar apr jun jul aug sep sept oct nov dec
    """.split()
)
"""Followed by a number or a label, as in "Fig. 3", "Pat. No." and "Sept. 11"."""

MAYBE_FINAL = frozenset(
    """
    al et etc cc inc ltd co corp plc llc bros jr sr esq st ave blvd rd ft dept univ assn inst est resp v ibid eds
    sp spp subsp ssp conc wt temp aq sat anhyd equiv avg lb lbs oz sq hr hrs min
    ala ariz calif colo conn fla ga kan ky md mich minn mont neb nev okla ore pa tenn tex va vt wis wyo
    acad adv am anal ann annu appl biochem biol biophys biotech biotechnol chem clin commun comput curr dev dis
    eng engl environ enzymol eur exp genet immun immunol ind infect int intl lett med microbiol mol nat natl
    neurosci nucl oncol opin opt org pathog pathol pharm pharmacol phys physiol proc res rev sci soc syst
    technol ther toxicol trans virol
    """.split()
)
"""These end a sentence only when a typical first word follows."""

OFTEN_DETACHED = frozenset("al fig figs eq eqs ref refs vs e.g i.e".split())
"""Tokenized papers put a space before the stop of these, as in "et al ."."""

FIRST_WORDS = frozenset(
    """
    a accordingly additionally after all also alternatively although an and another any as at because before
    both but by consequently despite during each even finally first for from further furthermore given he hence
    her here his how however i if in instead it its last later many meanwhile more moreover most my nevertheless
    next note now on once one only other our over overall preferably second several she similarly since so some
    specifically still such that the their then there therefore these they this those though thus to today
    typically under unlike using we what when where whereas while who why with yet you
    """.split()
)
"""Words that often start a sentence and are seldom names."""

UNCASED_FIRST_WORDS = frozenset("he she it they we this these however".split())
"""The few that still signal a new sentence when there are no capitals to go by."""
