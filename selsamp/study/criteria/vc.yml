- id: vc.exponential
  claim: With binary inputs, error falls exponentially
  paper: r² 0.982 against 0.966 on majority; 0.994 against 0.940, with caution, on majority-XOR
  measure: r² of the exponential fit minus r² of the 1/m fit
  criterion: {above: 0}
  format: ".3f"
  verdicts: [replicated]
- id: vc.inverse
  claim: With real inputs, error falls as 1/m
  paper: r² 0.996 against 0.943 on threshold; 0.997 against 0.959 on threshold-XOR
  measure: r² of the 1/m fit minus r² of the exponential fit
  criterion: {above: 0}
  format: ".3f"
  verdicts: [replicated]
- id: vc.bounds
  claim: Every learning curve lies under both VC bounds
  paper: All four curves do
  measure: the largest ratio of mean error to the lower of the two bounds, over all m
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]
- id: vc.prefactor
  claim: Where error falls as 1/m, its prefactor is close to the bound's
  paper: Within a small constant factor
  measure: the fitted prefactor over d, the prefactor of the d/m bound; close means within a factor of three
  criterion: {within: [0.333, 3]}
  format: ".2f"
  verdicts: [replicated]
- id: vc.no_gap
  claim: There is no gap between perfect and nearly perfect networks
  paper: No gap found; preliminary, and for majority alone, in the conference version
  measure: share of networks whose error is above 0 but under 1/2,048, one point of the paper's test set
  criterion: {above: 0.01}
  format: ".2f"
  verdicts: [replicated]
