- id: margins.matches_sgnet
  source: ours
  claim: From the power grid's margins, 50 calls match what the SG-net learns from 2,500
  paper: Not in the paper
  measure: calls from which the test error stays at or below that of the SG-net's run of the same seed
  criterion: {at_most: 50}
  format: ".0f"
  verdicts: [inconclusive, replicated]
- id: margins.beats_signs
  source: ours
  claim: On the power grid the margins leave under a quarter of the errors that their signs do
  paper: Not in the paper
  measure: >-
    error from the margins over the committee's from the signs at 60 calls, geometric mean, paired
    by seed
  criterion: {below: 0.25}
  format: ".3f"
  verdicts: [replicated]
- id: margins.rare
  source: ours
  claim: A run of at most 100 calls finds the probability of a rare failure that brute force does
  paper: Not in the paper
  measure: the run's estimate over the share of failures in brute force, with that share's interval
  criterion: {within: [0.7, 1.4]}
  format: ".2f"
  verdicts: [replicated]
