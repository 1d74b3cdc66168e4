Key: invoice
ManualOrder: true
Fields:
  - { Key: title, Type: String, Required: true, Default: Invoice }
  - { Key: code, Type: String, Unique: true }
  - { Key: posted, Type: Boolean, Required: true, Default: false }
  - { Key: secret, Type: Boolean, Required: true, Default: false }
  - { Key: count, Type: Integer, Required: true, Default: 0 }
  - { Key: margin, Type: Integer, ViewRoles: [finance] }
  - { Key: account, Type: Reference, Target: account }
  - { Key: team, Type: Responsibility }
Access:
  - { Role: clerk, Allow: [View, Create, Update, Archive, Restore, Delete, Merge, Assign, Comment], Where: "!record.secret" }
  - { Role: finance, Allow: [View] }
