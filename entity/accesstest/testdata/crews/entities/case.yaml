Key: case
Fields:
  - { Key: code, Type: String }
  - { Key: team, Type: Group }
  - { Key: lead, Type: Responsibility, Single: true, AssignCreator: true }
  - { Key: crew, Type: Responsibility }
Access:
  - { Role: everyone, Allow: [View, Create, Update], Where: responsible(record.lead) }
  - { Role: everyone, Allow: [Assign], Where: record.team == null && responsible(record.lead) }
  - { Role: everyone, Allow: [View], Where: responsible(record.crew) }
