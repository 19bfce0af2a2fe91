// A model-written news story about a town that does not exist.

export const SAMPLE = `Marrow Bay votes to replace its diesel ferries

The town council of Marrow Bay voted on Tuesday to replace its three diesel ferries with electric boats within four years. The vote ended a debate that had filled the harbour hall on five evenings since March. About 4,000 people cross the bay each day, and there is no bridge.

The new boats and their chargers will cost 38 million euros, of which a regional grant covers half. The town will borrow the rest and repay it from what it saves on fuel and repairs. Fares are to stay as they are until the loan is paid.

Doctors at the island clinic had campaigned for the change. Their study found that children who live near the ferry dock visit the clinic with asthma twice as often as other children in the town. The old engines idle there for up to six hours a day.

Not everyone is pleased. Fishing crews fear that building the chargers will close the north pier during the herring season, when they earn most of their income. The council has promised to pause the work each autumn.

The first electric ferry is due to carry passengers in two years, and will shorten the crossing from 25 minutes to 18. One of the diesel boats will be kept for storms and power cuts.`;
