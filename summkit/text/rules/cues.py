"""Wording that shows what a line is for: to state the document's purpose, to decide, or to name a kind of document."""

import re

# These patterns are for text in lower case.
_DOCUMENT = r"""(?:stud(?:y|ies)|paper|article|report|review|invention|disclosure|(?:text|hand|guide|note)?book|booklet
    |volume|guide(?:lines?)?|guidance|manual|publication|document(?:ation)?|post|essay|thesis|memo(?:randum)?|letter
    |notes?|notice|tutorial|lesson|lecture|course|talk|presentation|video|episode|chapter|page|spec(?:ification)?
    |standard|draft|proposal|policy|plan|protocol|form|agreement|contract|act|rule|regulation|release|work|survey|brief
    |meeting|session|hearing|package|library|project|howto|faq|vignette|file|reference|dossier)"""
_TELLS = r"""(?:describ|cover|explain|present|provid|introduc|propos|outlin|summari[sz]|discuss|examin|explor|review
    |show|report|investigat|analy[sz]|compar|evaluat|assess|defin|specif|establish|document|detail|address|argu|teach
    |help|guid|walk|giv|offer|contain|relat|concern|deal|focus|aim|seek|set|look|govern|appl|demonstrat|studi|survey
    |list|implement|illustrat|highlight|consider|updat|recommend|serv|draw)
    (?:e?s|ies|e|y|e?d(?!\ (?:in|by|here))|ing)?\b"""
_PURPOSE = re.compile(
    rf"""(?:[^,:]{{3,40}}[,:]\ )?(?=th|in\ |we|i[\ '’]|here|today|our|my)(?:
        (?:the|our|my)\ (?:\w+\ )?(?:aim|purpose|objective|goal|intent(?:ion)?|scope|subject|focus)s?
            \ (?:of|for)\ (?:this|these|the\ present|our|today.s)\ (?:\S+\ ){{0,2}}?{_DOCUMENT}\b
      | (?:this|these(?=\ notes|\ guidel)|the\ present|the(?=\ (?:handbook|guide|manual|invention)\b))
            \ (?:\S+\ ){{0,3}}?{_DOCUMENT}(?:\ \([^()]*\)|,\ [^,]{{3,80}},)?\ (?:(?:will|\w+ly)\ )?
            (?:{_TELLS}|(?:is|are|was)\ (?:\w+ly\ )?
                (?:an?|the|about|for|to|intended|designed|meant|written\ (?:for|to)|aimed|directed|concerned)\b)
      | in\ (?:this|the\ present|these|today.s)\ (?:\S+\ ){{0,2}}?{_DOCUMENT}\ ?,?\ (?:we|i|you)\b
      | (?:here\ ?,?\ )?we\ (?:\w+\ )?(?:present|propose|report|describe|introduce)\b
      | (?:i|we)(?:\ am|\ are|.m|.re)?\ (?:writ(?:e|ing)\ (?:to|about|regarding|in\ re)
            |(?:very\ )?(?:pleased|happy|excited|proud|thrilled)\ to\ (?:announce|introduce|present|release))
      | today\ ?,?\ (?:we|i)(?:\ are|\ am|\ will|\ ?['’]\w+|\ want)\ (?:\w+\ ){{0,2}}?
            (?:announc|launch|releas|introduc|talk|discuss|look|cover|learn)
    )
    | (?:an?|the)\ \w+\ meeting\ of\ the\ .{{5,120}}\ (?:was|will\ be)\ (?:held|called)
    | (?:public\ )?notice\ is\ hereby\ given|please\ take\ notice|use\ this\ form
    | (?:dans\ ce\w*|en\ est[ea]|in\ (?:diese[mr]|quest[oa]|dit)|nest[ea]
        |ce|cet|cette|le\ présent|est[ea]|(?:el|o)\ presente|diese[rs]?|d\w\w\ vorliegende|quest[oa]|dit)
        \ (?:artic\w+|artícul\w+|artigo|artikel|papier|travail|trabajo|trabalho|lavoro|arbeit|beitrag|étude|estud\w+
          |rapport|informe|relatório|bericht|do[ck]ument\w*|gu[ií]d?[ae]|manu[ae]le?|livre|libro|\w*buch|leitfaden)\b
    | 本(?:文|书|書|报告|手册|指南|研究|稿|論文)|この(?:文書|本|記事)""",
    re.VERBOSE,
)
_OWN_WORK = re.compile(rf"we\ (?:{_TELLS}|solve|develop|derive|prove|estimate|measure|construct)", re.VERBOSE)
_OPENS_MEETING = re.compile(
    r"""(?:(?:this|it|here)(?:\ is|\ ?.s|\ we\ have)\ (?:an?|the|our)|.{0,40}\bitem\ \d+\b.{0,40}\ is\ an?
        |(?:welcome\b.{0,30}?\ to|we(?:\ are|.re)\ (?:here\ )?(?:at|on|in))\ (?:the|our|this|today.s))
        \ (?:[\w,-]+\ ){1,7}(?:meeting|session|hearing|committee|webinar|lecture|review)\b
    | we(?:\ are|\ ?.re)\ (?:here|meeting)\ (?:today\ )?to\b
    | today\ is\ (?:\w+\ ){0,2}about\b|(?:today.s|the)\ (?:agenda|topic|goal)\ (?:\w+\ ){0,2}is\ """,
    re.VERBOSE,
)
_ASIDE = re.compile(
    r"""\b(?:not|no|peut|darf|puede|pode)\b|organi[sz]ed|structured|as\ follows|copyright|trademark|originally|errors
    |licen[cs]e[ds]|lizenz|再配布|draft\ version|(?:last|next|previous|short)\ meeting""",
    re.VERBOSE,
)
_ASIDE_REACH = 90
_POINTS_BACK = re.compile(r"\b(?:these|that['’]s|(?:how|why|what|whether) (?:they|it|this)|such (?!as|that))\b")
_SUMS_UP = re.compile(
    r"""(?=th(?:is|e\ [a-z])|we\ |in\ |here|today)
    (?:(?:(?:here|in\ (?:this|the\ present)\ \w+)\ ?,?\ )?we\ (?:\w+\ )?
        (?:present|propose|report|describe|introduce|show|determined|f(?:i|ou)nd\ that|conclude)\b
    | (?:this|the\ present)\ (?:\S+\ ){0,2}?(?:study|paper|article|report|review|invention|disclosure|book|handbook
        |guide|manual|publication|document|post)\ (?!is\ (?:not|organi|struct))
    | the\ (?:\w+\ )?(?:aim|purpose|objective|goal)s?\ of\ (?:this|the\ present|our)\b
    | in\ (?:conclusion|summary|short)\b| today,?\ .{2,40}(?:launching|announcing|releasing|introducing)
    | the\ bottom\ line)""",
    re.VERBOSE | re.IGNORECASE,
)
sums_up = _SUMS_UP.match
"""Matches a sentence that opens as those do which give the point of a whole document."""
is_aside = re.compile(
    r"(?:Let(?:['’]s| us)|Imagine|Suppose|Consider|Recall|Note|Say|Assume|Please|Firstly)\b|[(#“«„\"]|--"
).match
"""Matches a sentence that opens an example, a request, a remark in brackets or a quotation."""

_DECISION = re.compile(
    r"""\b(?:(?:we|i|everyone|committee|board|council|group|team)(?:\ ?['’]\w+)?\ (?:\w+\ ){0,3}?
            (?:decided|agreed|agree\ (?:to|on|that\ we)|concluded|settled|cho+se|approved?|resolved|voted)\b
        |(?:is|was|been|s)\ (?:decided|agreed|approved|settled|confirmed|rejected|cancell?ed)
        |(?:we|let)(?:\ ?['’]\w+|\ will|\ are)\ (?:\w+\ ){0,2}?(?:go(?:ing)?\ (?:with|for|ahead)|stick|drop)\b
        |decision(?:\ is|\ was|:)|motion\ (?:carrie|passe|fail|of\ )|action\ (?:item|point)|(?:agreed|decided)[:,.]
        |(?:new|revised|final)\ (?:plan|decision|date)|it\ is,?\ then)""",
    re.VERBOSE,
)
_PROPOSAL = re.compile(
    r"""\b(?:(?:we|i)(?:\ ?.d|\ would)?\ (?:propose|suggest|recommend|move\ (?:to|that)|plan\ to)
        |how\ about\ we|(?:proposal|suggestion|recommendation|plan|idea)\ (?:is|was|would)
        |(?:can(?:no|.)t|won.t|will\ not|does(?:\ no|n.)t)\ (?:work|approve|accept|agree|afford)
        |we\ (?:\w+\ )?(?:should|must|need|want|have\ to|will|shall|can(?:no|['’])t|won.t)\b|we\ ?['’]ll
        |let\ ?['’]s\ (?!see|say|look)|(?<!i\ )(?:should|must|has\ to|needs\ to)\ (?:be|have)\b
        |we(?:\ are|\ ?.re)\ (?:going\ to|gonna)|i(?:\ will|\ ?['’]ll)\ .{3,80}\ by\ )""",
    re.VERBOSE,
)
COMMITTING_WORDS = frozenset(
    """we let propose suggest recommend move plan proposal suggestion recommendation idea by decided decision agree
    agreed concluded settled chose approve approved resolved voted confirmed rejected cancelled canceled motion action
    date then work accept afford should must has needs""".split()
)
"""Only a sentence with one of these can have a `commitment`."""

MINUTES = re.compile(r"(?i)(?<!\d )\bminutes\b|\bmeeting\b")
AGENDA = re.compile(r"(?i)\bagenda\b|notice of .{0,40}meeting|meeting notice|tagesordnung|ordre du jour|orden del día")


def states_purpose(sentence: str, is_first: bool, is_spoken: bool) -> bool:
    """Tell whether a document says here what it is or what it is for, in words that need no sentence before them."""
    line = sentence.lower().replace("\r", "").replace("\n", " ")
    found = _PURPOSE.match(line) or (_OPENS_MEETING.match(line) if is_spoken else is_first and _OWN_WORK.match(line))
    return bool(found) and not _ASIDE.search(line, 0, _ASIDE_REACH) and not _POINTS_BACK.search(line, len("In these"))


def commitment(sentence: str) -> int:
    """Return 2 for a decision, 1 for a proposal or an objection, and otherwise 0."""
    line = " ".join(sentence.lower().split())
    return 2 if _DECISION.search(line) else int(_PROPOSAL.search(line) is not None)
