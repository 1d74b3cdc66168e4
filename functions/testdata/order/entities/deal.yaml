Key: deal
Fields:
  - { Key: code, Type: String, Required: true, Series: { Pattern: "D{Number}", Gapless: true } }
  - { Key: firm, Type: Reference, Target: firm, Required: true, Eligible: target.active }
  - { Key: note, Type: String, Default: "" }
  - { Key: label, Type: String, Required: true, MaxLength: 5, Computed: record.code + record.note }
  - { Key: saw, Type: String }
