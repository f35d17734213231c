- id: committee.beats_sgnet
  claim: The committee errs less than the SG-net on all three of the paper's tasks
  source: ours
  paper: Not in the paper
  measure: error of the committee over the SG-net's at 150 labels, geometric mean, paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [partly]
- id: committee.beats_margin
  claim: >-
    The committee errs less than the best of three models, by margin or in diverse batches, on each
    task
  source: ours
  paper: Not in the paper
  measure: >-
    error of the committee over that of the best of the six rivals in hindsight at 150 labels,
    geometric mean, paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [partly]
- id: committee.beats_random
  claim: The committee's own queries beat random ones on all three tasks
  source: ours
  paper: Not in the paper
  measure: >-
    error of the committee over its error on random points at 150 labels, geometric mean,
    paired by seed
  criterion: {below: 1}
  format: ".2f"
  beats_random: true
  verdicts: [replicated]
