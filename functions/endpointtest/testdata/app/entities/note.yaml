Key: note
Fields:
  - { Key: text, Type: Text }
Access:
  - Role: writer
    Allow: [View, Create]
