- id: threshold.beats_random
  claim: SG beats random on the 25-input threshold
  paper: 0.014 against 0.098 at 200 labels, by its fits
  measure: error of SG minus random at 200 labels, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: threshold.random_fits_inverse
  claim: Random sampling's error fits 1/m better than an exponential
  paper: $r^2$ 0.987 against 0.981
  measure: $r^2$ of the 1/m fit minus that of the exponential fit, on the mean curve
  criterion: {above: 0}
  format: ".3f"
  verdicts: [replicated]
- id: threshold.sg_fits_exponential
  claim: The SG-net's error fits an exponential better than 1/m
  paper: $r^2$ 0.995 against 0.937
  measure: $r^2$ of the exponential fit minus that of the 1/m fit, on the mean curve
  criterion: {above: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
# "Near" is within 25% for a slope. For an intercept it is a shift that changes the fitted error at
# 100 labels by about 25%.
- id: threshold.sg_coefficients
  claim: The SG-net's fitted coefficients are near the paper's
  paper: slope -0.0218, intercept 0.071
  measure: slope and intercept of log(error) against m
  criterion: {slope: {within: [-0.02725, -0.01635]}, intercept: {within: [-0.179, 0.321]}}
  format: ".4f"
  verdicts: [partly]
- id: threshold.random_coefficients
  claim: Random sampling's fitted coefficients are near the paper's
  paper: slope 0.0514, intercept -0.076
  measure: slope and intercept of 1/error against m
  criterion: {slope: {within: [0.03855, 0.06425]}, intercept: {within: [-1.342, 1.19]}}
  format: ".4f"
  verdicts: [not replicated]
- id: threshold.smaller_batches
  claim: Smaller batches do better on the threshold
  paper: Error falls as the same labels are spread over more passes
  measure: SG error at 200 labels with the smaller batch minus that with the larger, paired by seed
  criterion: {below: 0}
  format: ".4f"
  verdicts: [replicated]
