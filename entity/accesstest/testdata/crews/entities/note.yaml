Key: note
Fields:
  - { Key: case, Type: Reference, Target: case }
Access:
  - { Role: everyone, Allow: [View, Create], Inherit: case }
