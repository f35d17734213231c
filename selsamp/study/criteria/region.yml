- id: region.never_grows
  claim: The region of uncertainty never grows
  paper: $\alpha$ never grows as labels arrive
  measure: labels after which the exact $\alpha$ was larger than before, over all runs
  criterion: {at_most: 0}
  format: ".0f"
  verdicts: [replicated]
- id: region.bounds_error
  claim: The size of the region bounds the error
  paper: No consistent concept errs by more than $\alpha$
  measure: cases in which the worst consistent concept's exact error exceeds $\alpha$
  criterion: {at_most: 0}
  format: ".0f"
  verdicts: [replicated]
