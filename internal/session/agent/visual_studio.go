package agent

// VisualStudio is the id of Copilot Chat in Visual Studio.
const VisualStudio = "visual-studio"

var visualStudio = Profile{
	ID:         VisualStudio,
	Name:       "Visual Studio",
	Aliases:    []string{"vs", "visualstudio"},
	ResumeHint: "open the solution in Visual Studio and pick the thread in Copilot Chat",
}
