- id: triangles.beats_random
  claim: SG beats random at 150 labels (8 restarts)
  paper: Lower error than random sampling
  measure: error of SG minus random, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: triangles.beats_random_one_start
  claim: SG beats random at 150 labels (one start)
  paper: Lower error than random sampling
  measure: error of SG minus random, paired by seed
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [replicated]
- id: triangles.every_size
  claim: SG beats random at every size (8 restarts)
  paper: Lower error at every size
  measure: the largest mean error of SG minus random over the 14 sizes from 20 to 150, by a simultaneous band
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [not replicated]
- id: triangles.every_size_one_start
  claim: SG beats random at every size (one start)
  paper: Lower error at every size
  measure: the largest mean error of SG minus random over the 14 sizes from 20 to 150, by a simultaneous band
  criterion: {below: 0}
  format: ".3f"
  beats_random: true
  verdicts: [not replicated]
- id: triangles.beats_naive
  claim: SG beats naive querying at 150 labels (8 restarts)
  paper: Lower error than naive querying
  measure: error of SG minus naive, paired by seed
  criterion: {below: 0}
  format: ".3f"
  verdicts: [replicated]
- id: triangles.beats_naive_one_start
  claim: SG beats naive querying at 150 labels (one start)
  paper: Lower error than naive querying
  measure: error of SG minus naive, paired by seed
  criterion: {below: 0}
  format: ".3f"
  verdicts: [replicated]
