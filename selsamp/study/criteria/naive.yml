- id: naive.misses_more
  claim: Naive querying misses a component more often than the SG-net
  paper: Naive querying can miss a whole triangle
  measure: share of runs with an unsampled triangle after 100 labels, naive minus SG, paired by seed
  criterion: {above: 0}
  format: ".2f"
  verdicts: [replicated]
- id: naive.varies_more
  claim: Naive querying's error varies more between runs than the SG-net's
  paper: Naive querying is erratic
  measure: standard deviation over runs of the error at 150 labels, naive over SG (8 restarts)
  criterion: {above: 1}
  format: ".2f"
  verdicts: [replicated]
