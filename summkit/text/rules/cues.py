"""Wording that shows what a sentence is for: to state the document's purpose, to decide, or only to keep order."""

import re

from summkit.text.languages.base import Language
from summkit.text.tokens import lowered_words

_DOCUMENT = r"""(?:stud(?:y|ies)|paper|article|report|review|invention|disclosure|book|textbook|booklet|volume|handbook
    |guide(?:lines?|book)?|guidance|manual|publication|document(?:ation)?|post|essay|thesis|dissertation|memo(?:randum)?
    |letter|notes?|notice|tutorial|lesson|lecture|course|talk|presentation|video|episode|chapter|page|specification
    |standard|draft|proposal|policy|plan|protocol|form|agreement|contract|licen[cs]e|act|rule|regulation|release|work
    |survey|brief|meeting|session|hearing|package|library|project|notebook|howto|faq|vignette|spec)"""
_MEETING = r"(?:meeting|session|hearing|committee|webinar|lecture)\b"
_TELLS = r"""(?:describ|cover|explain|present|provid|introduc|propos|outlin|summari[sz]|discuss|examin|explor
            |review|show
    |report|investigat|analy[sz]|compar|evaluat|assess|defin|specif|establish|document|detail|address|argu|teach|help
    |guid|walk|give|offer|contain|relat|concern|deal|focus|aim|seek|set|look|govern|appl|demonstrat|studi|survey|list
    |implement|illustrat|highlight|consider|updat|recommend|serv)(?:e?s|ies|e|y|e?d(?!\ (?:in|by|here))|ing)?\b"""
_PURPOSE = re.compile(
    rf"""(?:[^,:]{{3,40}}[,:]\ )?(?:
        (?:the|our|my)\ (?:\w+\ )?(?:aim|purpose|objective|goal|intent(?:ion)?|scope|subject|focus)s?
            \ (?:of|for)\ (?:this|these|the\ present|our|today['’]s
            |the(?=\ (?-i:[A-Z])))\ (?:\S+\ ){{0,2}}?{_DOCUMENT}\b
      | (?:this|these(?=\ notes|\ guidel)|the\ present|the(?=\ (?-i:Handbook|Guide|Manual|Policy|invention)))
            \ (?:\S+\ ){{0,3}}?{_DOCUMENT}\ (?:\([^()]*\)\ )?
            (?:(?:will|\w+ly)\ )?(?:{_TELLS}|(?:is|are|was)\ (?:\w+ly\ )?
                (?:an?|the|about|for|intended|designed|meant|written\ (?:for|to)|aimed|directed|concerned|to)\b)
      | the\ (?-i:Handbook|Guide|Manual|Policy),\ [^,]{{3,80}},\ {_TELLS}
      | in\ (?:this|the\ present|these|today['’]s)\ (?:\S+\ ){{0,2}}?{_DOCUMENT}\ ?,?\ (?:we|i|you)\b
      | (?:here\ ?,?\ )?we\ (?:\w+\ )?(?:present|propose|report|describe|introduce)\b
      | (?:i|we)(?:\ am|\ are|['’]m|['’]re)?\ (?:writ(?:e|ing)\ (?:to|about|regarding|in\ re)
            |(?:very\ )?(?:pleased|happy|excited|proud|thrilled)\ to\ (?:announce|introduce|present|release))
      | today\ ?,?\ (?:we|i)(?:\ are|\ am|\ will|\ ?['’]\w+|\ want)\ (?:\w+\ ){{0,2}}?
            (?:announc|launch|releas|introduc|talk|discuss|look|cover|learn)
      | (?:dans\ (?:ce|cet|cette)|en\ (?:este|esta)|in\ (?:diesem|dieser|questo|questa|dit)|nest[ea])\ (?:\w+\ )?
            (?:article|papier|travail|rapport|document\w*|étude|guide|artículo|trabajo|informe|estud\w+|artikel|beitrag
            |arbeit|dokument|handbuch|articolo|lavoro|artigo|trabalho|rapport)\b
      | (?:ce|cet|cette|le\ présent|est[ea]|el\ presente|o\ presente|diese[rs]?|d(?:er|ie|as)\ vorliegende
            |quest[oa]|dit)
            \ (?:article|rapport|document\w*|guide|manuel|livre|artículo|informe|manual\w?|libro|guía|guida|artikel
            |beitrag|bericht|dokument|handbuch|buch|anleitung|leitfaden|articolo|artigo|relatório)\b
      | (?:this|it|here|item\ \d+\b.{{0,30}}?)(?:\ is|\ ?['’]s|\ we\ have)\ (?:an?|the
            |our)\ (?:[\w-]+\ ){{1,3}}{_MEETING}
      | (?:welcome\b.{{0,30}}?\ to|we\ are\ (?:here\ )?(?:at|on|in))\ (?:the|our|this)\ (?:[\w,-]+\ ){{1,7}}{_MEETING}
      | .{{0,40}}\bitem\ \d+\b.{{0,40}}\ is\ an?\ (?:\w+\ ){{0,2}}{_MEETING}
      | (?:the\ )?(?:an?\ )?(?:\w+\ )meeting\ of\ the\ .{{5,80}}\ was\ (?:held|called)
      | 本(?:文|书|書|报告|手册|指南|研究|稿|論文|文档)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:not|no)\b|organi[sz]ed|structured|as follows|copyright|trademark|originally|draft version|errors"
    r"|licen[cs]e[ds]|lizenz|\b(?:peut|darf|puede|pode)\b|(?:last|next|previous|short) meeting",
    re.IGNORECASE,
)
_ASIDE_REACH = 90
_OWN_WORK = re.compile(rf"We (?:{_TELLS}|solve|develop|derive|prove|estimate|measure|use|construct)", re.VERBOSE)
_POINTS_BACK = re.compile(r"\b(?:these|that['’]s|(?:how|why|what|whether) (?:they|it|this)|such (?!as|that))\b")
_SUMS_UP = re.compile(
    r"""(?:(?:here|in\ (?:this|the\ present)\ \w+)\ ?,?\ )?we\ (?:\w+\ )?(?:present|propose|report|describe
            |introduce|show)\b
    | (?:this|the\ present)\ (?:\S+\ ){0,2}?(?:study|paper|article|report|review|invention|disclosure|book|handbook
        |guide|manual|publication|document|post)\ (?!is\ (?:not|organi|struct))
    | the\ (?:\w+\ )?(?:aim|purpose|objective|goal)s?\ of\ (?:this|the\ present|our)\ |in\ (?:conclusion|summary)\b""",
    re.VERBOSE | re.IGNORECASE,
)

_DECISION = re.compile(
    r"""\b(?:(?:we|i|they|everyone|committee|board|council|group|team)(?:\ ?['’]\w+)?\ (?:\w+\ ){0,3}?
            (?:decided|agreed|agree\ (?:to|on|that\ we)|concluded|settled|chose|approved?|resolved|voted)\b
        |decision\ (?:is|was)|(?:is|was|been|['’]s)\ (?:decided|agreed|approved|settled|confirmed|rejected|cancell?ed)
        |(?:we|let)(?:\ ?['’]\w+|\ will|\ are)\ (?:\w+\ ){0,2}?(?:go(?:ing)?\ (?:with|for|ahead)|stick\ (?:with
            |to)|drop)\b
        |motion\ (?:carrie|passe|fail)|action\ (?:item|point)|new\ plan|final(?:\ \w+)?\ (?:plan|decision|date)
        |agreed[:,.]|decided:|decision:)""",
    re.VERBOSE | re.IGNORECASE,
)
_PROPOSAL = re.compile(
    r"""\b(?:(?:we|i)(?:\ ?['’]d|\ would)?\ (?:propose|suggest|recommend|move\ (?:to|that)|plan\ to)
        |(?:proposal|suggestion|recommendation|plan|idea)\ (?:is|was|would)
        |(?:can(?:no|['’])t|won['’]t|will\ not|does(?:\ no|n['’])t)\ (?:work|do|approve|accept|agree|afford)
        |we\ (?:\w+\ )?(?:should|must|need\ to|have\ to|will|shall|can(?:no|['’])t|won['’]t)|we\ ?['’]ll|let\ ?['’]s
        |we(?:\ are|\ ?['’]re)\ (?:going\ to|gonna)|i(?:\ will|\ ?['’]ll)\ .{3,80}\ by\ )""",
    re.VERBOSE | re.IGNORECASE,
)
COMMITTING_WORDS = frozenset(
    """we let propose suggest recommend move plan proposal suggestion recommendation idea by decide decided decision
    agree agreed concluded settled approve approved resolved voted confirmed rejected cancelled canceled motion action
    final work approve accept afford""".split()
)
"""Only a sentence with one of these can have a `commitment`."""

_NOTICE = re.compile(
    r"""(?:persons?|individuals?|anyone|those|people|members\ of\ the\ public|if\ you)\b.{0,90}
            \b(?:wish(?:es|ing)?|requir(?:es?|ing)|need(?:s|ing)?|would\ like|want(?:s|ing)?)\b.{0,60}
            \b(?:address\ the|to\ speak|(?:to|public)\ comment|testify|accommodat|assistance|interpreter|auxiliary)
      | \b(?:members\ of\ the\ public|speakers?|(?:public|written)\ (?:comments?|testimony))\b.{0,80}
            \b(?:may\ (?:also\ )?(?:address|comment|speak|attend|participate|submit|view|be\ (?:sub|sent|made|e-?mail))
            |(?:limited\ to|allowed|allotted|given|have)\ (?:\S+\ ){1,4}minutes)
      | (?:compl\w+|accordance)\ with\ the\ (?:americans\ with\ disabilities|open\ meetings?|brown\ act)
      | (?:is|are)\ (?:wheelchair\ accessible|accessible\ to\ (?:persons|people|indiv)
            |available\ (?:for\ (?:public\ )?(?:inspection|review)|(?:up)?on\ request))
      | considered\ (?:to\ be\ )?routine|(?:enacted|approved|adopted)\ (?:by|in|with)\ (?:one
            |a\ single)\ (?:motion|vote)
      | no\ separate\ discussion|(?:silence|turn\ off|mute)\ (?:all\ |your\ )(?:cell|mobile|phone|micro|electronic)
      | \bcall(?:ed)?\ (?:(?:\w+\ ){0,2}(?:meeting|session|hearing|committee)\ )?to\ order
            |^.{0,20}\broll\ call\b|pledge\ of\ allegiance|^\W*(?:\w{1,3}[.)]\ )?(?:adjourn|invocation
            |public\ comments?\W*\Z)|meeting\ (?:\w+\ )?adjourned
      | ^.{0,25}\b(?:approv(?:e|al)|adopt(?:ion)?)\ (?:\S+\ ){0,8}?(?<!\d\ )(?:minutes|agenda)\b
      | apologies\ for\ absence|declarations?\ of\ interest
      | \b(?:please|may|should|to)\ (?:contact|call|e-?mail|visit)\b.{0,120}(?:\d{3}[-.\ ]\d{4}|@|www\.)
      | ^for\ (?:more|further|additional)\ (?:information|details)
      | without\ (?:any\ )?warrant(?:y|ies)|makes?\ no\ (?:warrant|representation|guarantee)|["“]as\ is["”]
      | in\ no\ event\ (?:shall|will)|(?:assumes?|accepts?)\ no\ (?:liability|responsibility)
      | forward-looking\ statements|(?:is|are)\ (?:an?\ )?(?:registered\ )?trademarks?\ (?:of|or)
      | (?:does|do)\ not\ (?:necessarily\ (?:reflect|represent)|constitute\ (?:\w+\ ){1,3}advice
            |create\ (?:\w+\ ){0,2}rights)
      | for\ informational\ purposes|no\ part\ of\ this\ (?:\w+\ ){1,2}may|subject\ to\ change\ without
      | this\ (?:article|story|post)\ (?:was\ )?(?:originally|first|has\ been\ updated)|affiliate\ (?:link|commission)
      | \bcan\ (?:you|everyone|everybody)\ (?:\w+\ )?(?:hear|see)\ (?:me|us|my|the\ s)|every(?:one|body)(?:\ is
            |\ ?['’]s)\ here
      | (?:you\ ?['’]re|you\ are)\ (?:on\ )?mute|share\ my\ screen|\bnext\ slide|let\ ?['’]s\ (?:get\ started
            |start|begin|move\ on)(?:\W*\Z|\ to\ |\ with\ the\ (?:agenda|meeting))
      | ^\W*(?:sehr\ geehrte|dear\ (?:\S+\ ){0,3}\S+\W*\Z)|^if\ you\ are\ (?:viewing|reading)\ this
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A notice has one of these, and looking for them first is many times quicker.
_NOTICE_WORDS = frozenset(
    """wish wishes wishing address speak comment comments testify testimony accommodation accommodations assistance
    interpreter auxiliary public speaker speakers disabilities meetings brown accessible available routine motion vote
    separate silence mute muted off order roll allegiance adjourn adjournment adjourned minutes agenda apologies
    declaration declarations contact call email mail visit information details warranty warranties representation
    representations guarantee event liability responsibility looking trademark trademarks necessarily advice rights
    informational part change originally updated appeared published affiliate hear see everyone everybody screen slide
    let invocation geehrte dear viewing reading""".split()
)

MEETING = re.compile(r"(?i)\b(?:council|committee|commission|board|authority|trustees|assembly|working group)\b")
KIND_OF_LIST = re.compile(
    r"(?i)\bagenda\b(?! for (?!the|\w+day|\d))|notice of .*meeting|meeting notice"
    r"|release notes|change ?log|tagesordnung|ordre du jour"
)
_LIST_TITLE_WORDS = 12
_ANY_PART = re.compile(
    r"""chapter|part|section|appendix|annex|article|volume|book|[ivxl]+|introduction|preface|foreword
            |background|overview
    |outline|agenda|contents|motivation|summary|abstract|conclusions?|results|discussion|methods?|notes?|examples?|cont
    |continued|index|glossary|new|old|business|items?|chapitre|partie|kapitel|teil|anhang|einleitung|cap[ií]tulo""",
    re.VERBOSE,
)


def states_purpose(sentence: str, is_first: bool) -> bool:
    """Tell whether a document says here what it is or what it is for, in words that need no sentence before them."""
    found = _PURPOSE.match(sentence) or (is_first and _OWN_WORK.match(sentence))
    return bool(found) and not _ASIDE.search(sentence, 0, _ASIDE_REACH) and not _POINTS_BACK.search(sentence, 10)


def sums_up(sentence: str) -> bool:
    """Tell whether it opens as a sentence does that gives the point of a whole document."""
    return _SUMS_UP.match(sentence) is not None


def commitment(sentence: str) -> int:
    """Return 2 for a decision, 1 for a proposal, and otherwise 0."""
    return 2 if _DECISION.search(sentence) else int(_PROPOSAL.search(sentence) is not None)


def is_list_title(heading: str) -> bool:
    """Tell whether it names its document as an agenda or as release notes."""
    return len(heading.split()) <= _LIST_TITLE_WORDS and KIND_OF_LIST.search(heading) is not None


def names_subject(heading: str, language: Language) -> bool:
    """Tell a heading that names a subject from "Chapter 3" or "Introduction"."""
    return any(language.is_content_word(word) and not _ANY_PART.fullmatch(word) for word in language.words(heading))


def is_notice(sentence: str) -> bool:
    """Tell whether it is a legal notice, or is about how a meeting is run."""
    return (
        not _NOTICE_WORDS.isdisjoint(lowered_words(sentence)) and _NOTICE.search(" ".join(sentence.split())) is not None
    )
