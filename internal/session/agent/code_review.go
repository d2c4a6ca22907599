package agent

// CodeReview is the id of Copilot's reviews of pull requests.
const CodeReview = "code-review"

var codeReview = Profile{
	ID:         CodeReview,
	Name:       "Copilot code review",
	Aliases:    []string{"review"},
	ResumeHint: "open the pull request and ask Copilot for another review",
}
