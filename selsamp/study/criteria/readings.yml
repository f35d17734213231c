- id: readings.majority
  claim: SG beats random on 25-bit majority in 2, 3, 4 and 20 passes
  paper: Significantly, in every case (1989)
  measure: error of SG minus random at 200 labels, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: readings.majority_passes
  claim: More passes do better on majority
  paper: Error seemed to fall with more passes (1989)
  measure: slope of SG's error at 200 labels against the logarithm of the number of passes, in each run
  criterion: {below: 0}
  format: ".5f"
  verdicts: [inconclusive]
- id: readings.square
  claim: On a square, s is tight and g is wide
  paper: s hugs the positives and g stretches round the negatives (1989)
  measure: area that each network calls positive after 30 random labels, minus that of the square
  criterion: {s: {below: 0}, g: {above: 0}}
  format: ".3f"
  verdicts: [partly]
- id: readings.unfitted
  claim: An example that just one network misclassifies draws queries to its neighbourhood
  paper: It lies in the region, which draws more queries there
  measure: queries of the next batch within 0.05 of such an example, minus those within 0.05 of an example that both fit, mean in each run
  criterion: {above: 0}
  format: ".2f"
  verdicts: [replicated]
- id: readings.power_bands
  claim: With the bands, SG beats random on a power system at 2,500 labels
  paper: 4.21% error against 4.82%, on another grid
  measure: error of SG with bands minus that of a plain network on random points, paired by seed
  criterion: {below: 0}
  format: ".2%"
  beats_random: true
  verdicts: [replicated]
- id: readings.power_1989
  claim: SG beats random on a power system with 1,500 random and 1,500 selected points
  paper: 0.56% error against 0.86%, on another grid (1989)
  measure: error of SG under each reading minus that of a plain network on 3,000 random points, paired by seed
  criterion: {below: 0}
  format: ".2%"
  beats_random: true
  verdicts: [replicated]
- id: readings.triangles_bands
  claim: With the bands, SG beats random on the triangles at 150 labels (8 restarts)
  paper: Lower error than random sampling
  measure: error of SG minus random, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: readings.every_size_bands
  claim: With the bands, SG beats random at every size (8 restarts)
  paper: Lower error at every size
  measure: the largest mean error of SG minus random over the 14 sizes from 20 to 150, by a simultaneous band
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [inconclusive]
- id: readings.sg_coefficients
  claim: With inputs on [0, 1], the SG-net's fitted coefficients are near the paper's
  paper: slope -0.0218, intercept 0.071
  measure: slope and intercept of log(error) against m
  criterion: {slope: {within: [-0.02725, -0.01635]}, intercept: {within: [-0.179, 0.321]}}
  format: ".4f"
  verdicts: [replicated]
- id: readings.random_coefficients
  claim: With inputs on [0, 1], random sampling's fitted coefficients are near the paper's
  paper: slope 0.0514, intercept -0.076
  measure: slope and intercept of 1/error against m
  criterion: {slope: {within: [0.03855, 0.06425]}, intercept: {within: [-1.342, 1.19]}}
  format: ".4f"
  verdicts: [partly]
- id: readings.short_training
  source: ours
  claim: Stopping training at 100 epochs gives both of the paper's slopes
  paper: 0.0514 for random sampling, -0.0218 for SG
  measure: with inputs on [0, 1], the slope of 1/error for random sampling and of log(error) for SG
  criterion: {random: {within: [0.03855, 0.06425]}, SG: {within: [-0.02725, -0.01635]}}
  format: ".4f"
  verdicts: [partly]
