"""Legal notices, and what is said only to run a meeting. They are known by their wording, nearly all of it English."""

import re

from summkit.text.tokens import lowered_words

# Each pattern stands after the words of which a match has one, so that most sentences meet no pattern at all.
_WORDINGS = {
    # How to attend and be heard
    "address speak comment testify accommodation accommodations assistance interpreter auxiliary": r"""
        (?:persons?|individuals?|anyone|those|people|members\ of\ the\ public|if\ you)\b.{0,90}
        \b(?:wish(?:es|ing)?|requir(?:es?|ing)|need(?:s|ing)?|would\ like|wants?\ to\ address)\b.{0,60}
        \b(?:address\ the|to\ speak|(?:to|public)\ comment|testify|accommodat|assistance|interpreter|auxiliary)""",
    "public speaker speakers written": r"""
        \b(?:members\ of\ the\ public|speakers?|(?:public|written)\ (?:comments?|testimony))\b.{0,80}
        \b(?:(?:may|can)\ (?:also\ )?(?:address|comment|speak|attend|participate|submit|view
            |be\ (?:sub|sent|made|e-?mail))|must\ be\ (?:received|submitted)
          |(?:limited\ to|allowed|allotted|given|have)\ (?:\S+\ ){1,4}minutes)
        |^\W*(?:\w{1,3}[.)]\ )?public\ (?:comments?|participation|forum)(?:\ period)?\W*\Z""",
    "commenter commenters": r"\bhave\ (?:\S+\ ){1,4}minutes\ to\ (?:speak|comment)",
    "disabilities open brown": r"(?:compl\w+|accordance)\ with\ the\ (?:americans\ with|open\ meeting|brown\ act)",
    "accessible": r"wheelchair.accessible|(?:is|are)\ accessible\ to\ (?:persons|people|indiv)",
    "inspection request": r"(?:is|are|be)\ available\ (?:for\ public\ inspection|(?:up)?on\ request)",
    "inspected reviewed obtained": r"(?:documents|materials|copies).{0,80}(?:may|can)\ be\ \w+\ (?:at|in|from)\b",
    "reminded challenge": r"^(?:members|councill?ors)\ are\ reminded|^if\ you\ challenge\ .{0,60}in\ court",
    "silence mute muted": r"(?:silence|mute)\ (?:all|your)\ (?:cell|mobile|phone|micro|elec)|re\ on\ mute",
    # The order of business
    "routine motion separate": r"""considered\ (?:to\ be\ )?routine|no\ separate\ discussion
        |(?:enacted|approved|adopted)\ (?:by|in|with)\ (?:one|a\ single)\ motion""",
    "order": r"\bcall(?:ed)?\ (?:(?:\w+\ ){0,2}(?:meeting|session|hearing|committee)\ )?to\ order",
    "roll allegiance quorum": r"^.{0,20}\b(?:roll\ call|quorum)\b|pledge\ of\ allegiance",
    "adjourn adjournment adjourned invocation": r"""
        ^.{0,15}\b(?:adjourn|invocation\W*(?:\Z|[-–—:]))|meeting\ .{0,9}adjourned""",
    "minutes agenda": r"^.{0,25}\b(?:approv(?:e|al)|adopt(?:ion)?)\ (?:\S+\ ){0,8}?(?<!\d\ )(?:minutes|agenda)\b",
    "apologies declarations": r"apologies\ for\ absence|declarations\ of\ (?:\w+\ )?interest",
    "exclude exclusion": r"exclu\w+\ (?:of\ )?the\ (?:press\ and\ public|public\ and\ press)",
    "hear screen slide": r"can\ (?:you|every\w+)\ (?:\w+\ )?hear\ (?:me|us)|(?:share|see)\ my\ screen|\bnext\ slide",
    "everyone everybody": r"every\w+(?:\ is|\ ?.s)\ here",
    "let": r"let\ ?.s\ (?:get\ started|start|begin|move\ on)(?:\W*\Z|\ to\ )",
    # Addresses and courtesies
    "hope": r"^(?:i\ |we\ )?hope\ (?:that\ )?(?:you|this|all|every).{0,40}\b(?:well|good|great|nice|fine|helps)\b",
    "questions hesitate": r"^(?:if|should)\ you\ have\ (?:\w+\ ){0,2}questions|hesitate\ to\ (?:contact|ask|reach)",
    "registered": r"registered\ (?:in\ (?:england|scotland)|office|charity\ (?:no|number))",
    "please contact": r"\b(?:contact|call|e-?mail|visit)\b.{0,120}(?:\d{3}[-.\ ]\d{4}|@|www\.)",
    "corresponding": r"^\W*corresponding\ author",
    "information details": r"^for\ (?:more|further|additional)\ (?:information|details)",
    "dear geehrte viewing": r"^(?:sehr\ geehrte|dear\ (?:\S+\ ){0,3}\S+\Z|if\ you\ are\ viewing\ this)",
    # Disclaimers
    "warranty warranties representation representations": r"without\ (?:any\ )?warrant|makes?\ no\ (?:warrant|represe)",
    "liable liability responsibility": r"in\ no\ event\ |(?:^|(?:assume|accept)s?\ )no\ (?:liab|responsib)",
    "statements informational": r"forward.?looking\ statements|for\ informational\ purposes",
    "materially investors": r"(?:may|could|to)\ differ\ materially|useful\ (?:\w+\ ){0,2}(?:to|for)\ investors",
    "discriminate equal": r"does\ not\ discriminate\ on\ the\ basis|is\ an\ equal\ opportunity",
    "declare certify": r"^i\ (?:hereby\ )?(?:declare|certify)\ (?:that|under)",
    "trademark trademarks": r"(?:is|are)\ (?:an?\ )?(?:registered\ )?trademarks?\ o[fr]",
    "necessarily constitute create": r"""
        \ not\ (?:necessarily\ (?:reflect|represent)\ .{0,20}(?:views|opinion|polic|position)
            |constitute\ (?:\w+\ ){1,3}advice|create\ (?:\w+\ ){0,2}rights)""",
    "reproduced copyrighted": r"no\ part\ of\ this\ .{1,30}\ may\ be\ reproduced|copyrighted\ by\ their",
    "change": r"subject\ to\ change(?:\ without\ notice|\W*\Z)",
    "read download later": r"^(?:read|download)\ (?:the|our)\ (?:full|complete)\ |^please\ try\ again\ later",
    "version": r"^this\ .{3,60}\ is\ an?\ (?:\W?slightly\W?\ )?(?:updated|modified|revised)\ version\ of",
    "originally updated affiliate": r"""affiliate\ (?:link|commission)
        |this\ (?:article|story|post)\ (?:(?:was\ )?originally|has\ been\ updated)""",
}
_BY_WORD = {word: pattern for words, pattern in _WORDINGS.items() for word in words.split()}


def is_notice(sentence: str) -> bool:
    """Tell whether it is a legal notice, or is about how a meeting is run."""
    patterns = set(filter(None, map(_BY_WORD.get, lowered_words(sentence))))
    return any(re.search(pattern, " ".join(sentence.lower().split()), re.VERBOSE) for pattern in patterns)
