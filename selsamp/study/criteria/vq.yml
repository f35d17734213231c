- id: vq.bound
  source: ours
  claim: Our VC bound comes within a factor of 100 of the gap between test and training distortion
  paper: A VC argument bounds the gap; the paper's own bound is not known to us, so we derive one
  measure: the largest ratio of the gap to our bound, over all the codebooks of a run
  criterion: {within: [0.01, 1]}
  format: ".4f"
  verdicts: [not replicated]
- id: vq.rate
  source: ours
  claim: The gap closes faster than 1/√m, the rate at which the bound ends up
  paper: Not in the paper's abstract
  measure: slope of log gap against log m, averaged over the five quantizers
  criterion: {below: -0.5}
  format: ".2f"
  verdicts: [replicated]
- id: vq.codebook
  source: ours
  claim: Larger codebooks need more blocks
  paper: The abstract says only that codebook size is varied
  measure: gap with 64 codewords minus gap with 4, at 1,024 blocks, paired by seed
  criterion: {above: 0}
  format: ".2f"
  verdicts: [replicated]
- id: vq.small_fraction
  claim: A small fraction of the blocks does nearly as well as all of them
  paper: It does; the abstract gives no figure
  measure: decibels lost by training 16 codewords on a tenth of the blocks instead of all, paired by seed
  criterion: {below: 0.5}
  format: ".2f"
  verdicts: [replicated]
- id: vq.advice
  source: ours
  claim: The advised number of blocks is enough on photographs that it was not fitted to
  paper: Not in the paper's abstract, which says only that advice is given
  measure: mean gap over the gap asked for, on the worst of six other photographs
  criterion: {below: 1}
  format: ".2f"
  verdicts: [replicated]
