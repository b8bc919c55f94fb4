package schema

// A Kind names a type of Kubernetes object.
type Kind struct{ APIVersion, Name string }

// Builtin returns the schema of a kind that Kubernetes itself defines, or nil.
func Builtin(Kind) *Schema { return nil }

type pattern struct{}

func (*pattern) match(string) (matched, sure bool) { return false, false }
func (o *object) readStruct()                      {}
func jsonText(any) string                          { return "" }

type keywords map[string]any

func (keywords) text(string) string { return "" }
