- id: limits.superset
  claim: Round a ball, a bounding box fills the domain and errs over half as much as random sampling
  paper: The box's corners fill the domain, and sampling becomes random
  measure: >-
    in 16 dimensions after 40 labels, the share of the domain inside the box, and the mean error
    of sampling from the box over that of random sampling
  criterion: {share in the box: {at_least: 0.99}, error ratio: {above: 0.5}}
  format: ".2f"
  verdicts: [replicated]
- id: limits.superset_like_random
  claim: Sampling from that box errs within a quarter of what random sampling does
  paper: Sampling becomes random
  measure: in 16 dimensions after 40 labels, the mean error of sampling from the box over that of random sampling
  criterion: {within: [0.75, 1.333]}
  format: ".2f"
  verdicts: [replicated]
- id: limits.superset_rectangles
  source: ours
  claim: The corners also swamp the region when the concept is a rectangle
  paper: The box's corners fill the domain
  measure: share of the superset that is truly in doubt, in 16 dimensions after 20 labels a dimension
  criterion: {below: 0.5}
  format: ".2f"
  verdicts: [not replicated]
- id: limits.subset
  claim: Sampling from a fixed subset starves the rest of the region
  paper: Small patches are over-sampled and the rest is starved
  measure: >-
    at 80 labels, the share of the true region that the subset never offers, and its error minus
    that of random sampling, paired by seed
  criterion: {share ignored: {above: 0.9}, excess error: {above: 0}}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: limits.moving_subset
  source: ours
  claim: A subset that moves between batches beats random sampling
  paper: Not in the texts that we had
  measure: error at 80 labels, moving subset minus random, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: limits.capacity
  claim: With a large network the region covers nearly the whole domain
  paper: Nearly the whole domain, until learning is almost over
  measure: >-
    with 32 hidden units and 80 labels of a straight boundary, a lower bound on $\alpha$, and the
    error that the SG-net has reached by then
  criterion: {share in doubt: {above: 0.9}, error: {below: 0.05}}
  format: ".3f"
  verdicts: [replicated]
