Key: item
Fields:
  - {Key: title, Type: String, Required: true}
