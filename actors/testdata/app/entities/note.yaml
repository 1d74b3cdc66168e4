Key: note
Fields:
  - { Key: text, Type: String, Required: true, MaxLength: 100 }
Access:
  - { Role: everyone, Allow: [View], Where: "record.CreatedBy == user.Id" }
