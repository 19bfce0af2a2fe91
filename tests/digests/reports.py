"""Model-written reports of one storm. Each opens in its own way, and says the same of the bridge further down."""

BRIDGE = [
    "The storm closed the Harwick bridge to all traffic on Tuesday night.",
    "Engineers closed the Harwick bridge to traffic on Tuesday as the storm grew.",
    "On Tuesday night the storm forced the Harwick bridge to close to traffic.",
    "All traffic over the Harwick bridge was stopped by the storm on Tuesday.",
]
OWN = [
    [
        "Farmers in the upper valley lost forty sheep when a barn roof collapsed.",
        "Insurers expect claims from orchards to arrive within weeks.",
        "Volunteers served soup at the village school until midnight.",
    ],
    [
        "Rail operators cancelled twelve morning services between coastal towns.",
        "Replacement buses will run from the old depot until Friday.",
        "Season tickets remain valid on neighbouring routes.",
    ],
    [
        "Hospital managers postponed routine surgery after a generator failed.",
        "Pharmacists delivered medicine by bicycle to elderly patients.",
        "Blood donors were asked to keep their appointments.",
    ],
    [
        "Museum curators carried rare maps out of a flooded basement.",
        "Conservators will dry the paper slowly in cold rooms.",
        "Admission stays free throughout January.",
    ],
]
REPORTS = [" ".join([*own[:2], bridge, own[2]]) for own, bridge in zip(OWN, BRIDGE, strict=True)]
