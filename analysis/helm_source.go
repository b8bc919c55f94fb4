package analysis

// helmSource knows the actions of Helm templates.
var helmSource = source{}
