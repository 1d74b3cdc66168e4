Key: item
Fields:
  - {Key: title, Type: String, Required: true}
  - {Key: script, Type: Text}
  - {Key: count, Type: Integer}
  - {Key: pay, Type: Integer, Minimum: 0, ViewRoles: [admin]}
  - Key: lines
    Type: Table
    Fields:
      - {Key: qty, Type: Integer, Required: true, Minimum: 1}
Access:
  - {Role: everyone, Allow: [View, Create, Update]}
