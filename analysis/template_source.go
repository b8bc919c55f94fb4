package analysis

// templateSource knows template parameters and their placeholders.
var templateSource = source{}
