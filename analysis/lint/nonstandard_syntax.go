package lint

var nonstandardSyntaxRule = Rule{
	Name:     "nonstandard-syntax",
	Severity: Warning,
	Summary:  "The text is not valid YAML, although Kubernetes accepts it.",
	Doc: `Other tools may refuse the file. The finding is an error where Kubernetes silently drops text, such as a
second root with no ` + "`---`" + ` before it. It is information where nothing is lost: for a line inside quotes
or brackets that lacks indentation, and for a file of several JSON objects, which kubectl reads one by one.`,
	Bad:  "---\n{\n  name: \"web\",\n}\n{\n  name: \"db\",\n}\n",
	Good: "---\n{\n  name: \"web\",\n}\n---\n{\n  name: \"db\",\n}\n",
}
