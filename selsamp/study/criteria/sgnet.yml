- id: sgnet.background_squeezes
  claim: Background points make s smaller and g larger
  paper: The background bias yields a most specific and a most general network
  measure: area called positive with $\gamma = 0.75$ minus that with $\gamma = 0$, from the same starts
  criterion: {s: {below: 0}, g: {above: 0}}
  format: ".3f"
  verdicts: [replicated]
- id: sgnet.covers_region
  source: ours
  claim: s and g differ on most of the region of uncertainty
  paper: Their difference stands in for the region; no share is given
  measure: share of the exact region for halfspaces on which s and g differ, by number of inputs
  criterion: {above: 0.5}
  format: ".3f"
  verdicts: [not replicated]
- id: sgnet.bias_lowers_error
  source: ours
  claim: The SG-net's background bias beats two unbiased networks
  paper: Not in the texts that we had
  measure: error at 150 labels with $\gamma = 0.75$ minus that with $\gamma = 0$, paired by seed
  criterion: {below: 0}
  format: ".3f"
  verdicts: [replicated]
- id: sgnet.other_triangles
  source: ours
  claim: SG sampling beats random sampling on other pairs of triangles
  paper: Our texts have one pair of triangles
  measure: error of SG minus random at 150 labels, averaged over five random pairs, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
