package agent

// CodingAgent is the id of Copilot's coding agent, which runs on GitHub.
const CodingAgent = "coding-agent"

var codingAgent = Profile{
	ID:        CodingAgent,
	Name:      "Copilot coding agent",
	Aliases:   []string{"cloud", "cloud-agent"},
	Nicknames: []string{"coding agent"},
	Resume:    copilotCLI.Resume,
}
