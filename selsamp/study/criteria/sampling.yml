- id: sampling.beats_random
  claim: Selective sampling beats random sampling on rectangles
  paper: Lower error for the same labels
  measure: error at 60 labels in batches of 10, selective minus random, paired by seed
  criterion: {below: 0}
  format: ".4f"
  beats_random: true
  verdicts: [replicated]
- id: sampling.smaller_batches
  claim: Smaller batches do better on rectangles
  paper: Lower error with smaller batches
  measure: error at 60 labels, smaller batches minus larger, paired by seed
  criterion: {below: 0}
  format: ".4f"
  verdicts: [replicated]
- id: sampling.draws
  claim: A selected label stands for $1/\alpha$ random draws
  paper: About $1/\alpha$
  measure: draws needed for a label, times the exact $\alpha$ before it, in batches of 1
  criterion: {within: [0.85, 1.15]}
  format: ".2f"
  verdicts: [replicated]
