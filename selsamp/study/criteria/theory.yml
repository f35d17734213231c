- id: theory.predicts
  source: ours
  claim: The disagreement coefficient predicts what CAL spends
  paper: Not in the texts that we had
  measure: rank correlation over ten targets, in each run, between the labels bought and $\theta d$; and that minus the one with $d$ alone
  criterion: {with θd: {above: 0.7}, gain over d alone: {above: 0}}
  format: ".2f"
  verdicts: [inconclusive]
- id: theory.curve_predicts
  source: ours
  claim: The whole curve of disagreement predicts what CAL spends
  paper: Not in the texts that we had
  measure: the same, for the sum of $\alpha(d / i)$ over the stream, on new runs
  criterion: {with the sum: {above: 0.7}, gain over d alone: {above: 0}}
  format: ".2f"
  verdicts: [replicated]
- id: theory.committee
  source: ours
  claim: Query by committee and the SG-net both need fewer labels than CAL on a halfspace
  paper: Not in the texts that we had
  measure: error at 60 labels in 10 dimensions, minus CAL's, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: theory.breaks
  source: ours
  claim: One wrong label leaves CAL worse than random sampling, and sure of itself
  paper: Not in the texts that we had
  measure: after 1,000 points with the third label wrong, CAL's error minus that of the best fit to as many random labels with the same slip, and the share that CAL has in doubt
  criterion: {excess error: {above: 0}, in doubt: {below: 0.01}}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: theory.repair
  source: ours
  claim: Allowing each concept one mistake repairs it, for under three times the labels
  paper: Not in the texts that we had
  measure: the tolerant learner's error after the same slip, and its labels over those of CAL without a slip
  criterion: {error: {below: 0.005}, labels: {below: 3}}
  format: ".3f"
  verdicts: [replicated]
