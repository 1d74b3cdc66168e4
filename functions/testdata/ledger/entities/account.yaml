Key: account
Fields:
  - { Key: name, Type: String }
  - { Key: blocked, Type: Boolean, Required: true, Default: false }
  - { Key: secret, Type: Boolean, Required: true, Default: false }
Access:
  - { Role: clerk, Allow: [View, Create, Update, Merge, Archive], Where: "!record.secret" }
