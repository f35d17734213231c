- id: variance.accurate_mixture
  claim: The mixture foresees the change in its variance accurately
  paper: Accurate
  measure: correlation over candidates between the predicted and the actual change, mean of runs
  criterion: {at_least: 0.8}
  format: ".2f"
  verdicts: [not replicated]

- id: variance.accurate_loess
  claim: LOESS foresees the change in its variance accurately
  paper: Accurate
  measure: correlation over candidates between the predicted and the actual change, mean of runs
  criterion: {at_least: 0.8}
  format: ".2f"
  verdicts: [inconclusive, replicated]
  seeds: [replicated, inconclusive, inconclusive]

- id: variance.accurate_kernel
  claim: Kernel regression foresees the change in its variance accurately
  paper: Accurate
  measure: correlation over candidates between the predicted and the actual change, mean of runs
  criterion: {at_least: 0.8}
  format: ".2f"
  verdicts: [replicated]

- id: variance.accurate_arm
  claim: On the arm, LOESS foresees the change in its variance accurately
  paper: Correlated, with 50 random examples and 100 candidates (conference version, figure 2)
  measure: correlation over candidates between the predicted and the actual change, mean of runs
  criterion: {at_least: 0.8}
  format: ".2f"
  verdicts: [replicated]

- id: variance.network_approximate
  source: ours
  claim: The network foresees the change in its variance less well than the mixture and LOESS
  paper: Calls the network's derivation approximate, and ranks no learners
  measure: the network's correlation minus the other learner's, paired by seed
  criterion: {below: 0}
  format: ".2f"
  verdicts: [partly]

- id: variance.lowers_variance
  claim: Choosing by expected variance lowers each learner's variance on the arm
  paper: Lower; significantly so for LOESS
  measure: estimated variance at the last size, active over random, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]

- id: variance.lowers_error
  claim: Choosing lowers the squared error of the mixture and LOESS
  paper: Lower; significantly so for LOESS
  measure: MSE at the last size, active over random, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]

- id: variance.fewer_examples
  claim: Choosing saves the mixture and LOESS at least a quarter of the examples
  paper: Sharply fewer examples
  measure: share of random sampling's examples with which active selection reaches the same mean MSE
  criterion: {at_most: 0.75}
  format: ".2f"
  verdicts: [replicated]

- id: variance.network_lowers_error
  claim: Choosing lowers the network's squared error
  paper: Choosing helps
  measure: MSE at the last size, active over random, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]

- id: variance.network_fewer_examples
  claim: Choosing saves the network at least a quarter of the examples
  paper: Sharply fewer examples
  measure: share of random sampling's examples with which active selection reaches the same mean MSE
  criterion: {at_most: 0.75}
  format: ".2f"
  verdicts: [replicated]

- id: variance.beats_support
  claim: Choosing by expected variance beats asking farthest from the examples
  paper: Beats asking where there is least data, significantly, in both variance and MSE (conference version, figure 3)
  measure: active over spread at the last size, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [partly]

- id: variance.beats_heuristics
  claim: Choosing by expected variance errs less than choosing by the kernel's support or sensitivity
  paper: Significantly, at up to 500 examples (conference version, figure 3)
  measure: MSE of LOESS at the last size, active over the heuristic, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [not replicated]

- id: variance.loess_beats_mixture
  claim: Active LOESS is more accurate than the active mixture
  paper: LOESS does best
  measure: MSE at the last size, LOESS over mixture, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]

- id: variance.loess_beats_network
  claim: Active LOESS is more accurate than the active network
  paper: LOESS does best
  measure: MSE at the last size, LOESS over network, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [not replicated]

- id: variance.cheaper
  claim: A query costs the mixture and LOESS far less than the network
  paper: Cheap for both, costly for a network
  measure: CPU time to fit 500 examples from scratch and choose among 64 candidates, network over the other learner
  criterion: {at_least: 2}
  format: ".1f"
  verdicts: [replicated, partly]

- id: variance.literal_width
  claim: Active LOESS also wins when its width minimises the variance of the prediction alone
  paper: Variance and MSE both significantly below random
  measure: active over random, geometric mean paired by seed
  criterion: {below: 1}
  format: ".2f"
  verdicts: [partly]
