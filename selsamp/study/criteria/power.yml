- id: power.beats_random_800
  claim: SG sampling beats random sampling on a power system at 800 labels
  paper: 5.17% error against 5.47%, on another grid
  measure: error of SG sampling minus that of each random baseline, paired by seed
  criterion: {below: 0}
  format: ".2%"
  beats_random: true
  verdicts: [replicated]
- id: power.beats_random_2500
  claim: SG sampling beats random sampling on a power system at 2,500 labels
  paper: 4.21% error against 4.82%, on another grid
  measure: error of SG sampling minus that of each random baseline, paired by seed
  criterion: {below: 0}
  format: ".2%"
  beats_random: true
  verdicts: [replicated, inconclusive]
  seeds: [inconclusive, replicated, replicated]
- id: power.sample_alone
  source: ours
  claim: A plain network learns the power system better from the SG-net's sample
  paper: Not in the texts that we had
  measure: error of a plain network on the SG sample minus that on a random one, paired by seed
  criterion: {below: 0}
  format: ".2%"
  beats_random: true
  verdicts: [replicated, partly]
  seeds: [partly, replicated, replicated]
