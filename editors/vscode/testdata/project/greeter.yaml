# Settings for the greeter.
apiVersion: v1
kind: ConfigMap
metadata:
  name: ${NAME}
data:
  country: NO
  greeting: ${GREETING}
  copies: ${COPIES}
parameters:
  - name: NAME
    displayName: Name
    description: Lower-case letters.
    value: greeter
    pattern: "[a-z]+"
  - name: GREETING
    displayName: Greeting
    description: What visitors see first.
    required: true
  - name: COPIES
    displayName: Copies
    type: integer
    value: 2
