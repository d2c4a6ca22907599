package advice

// Habits says what each tip and cost tip is about, by its id, in words that are nobody's in particular.
var Habits = map[string]string{
	"plan-first":           "Wide changes made without a plan",
	"delegate-exploration": "Long exploration without a subagent",
	"file-references":      "Leaving the agent to search for files",
	"skill-candidate":      "A recurring procedure that could be a skill",
	"untested-edits":       "Edits that the agent did not check",
	"name-the-file":        "Prompts go better when they name a file",
	"quote-the-error":      "Prompts go better when they quote the error",
	"state-the-goal":       "Prompts go better when they say what success is",
	"repeated-prompt":      "Typing the same prompt again and again",
	"frequent-corrections": "Having to correct the agent often",
	"failing-command":      "The agent keeps trying the wrong command",
	"reworked-file":        "One file reworked again and again",
	"abandoned-sessions":   "Sessions given up part of the way",
	"mixed-tasks":          "Unrelated tasks in one session",
	"uncommitted-work":     "Work left uncommitted",

	"late-compaction": "Compacting a long context late",
	"cache-expiry":    "Breaks that let a large cache expire",
	"large-paste":     "Pasting large texts into prompts",
	"costly-model":    "A costly model on routine work",
	"repeated-reads":  "Reading the same file again and again",
	"huge-output":     "Commands with huge output",
	"retry-loop":      "Retrying a command that keeps failing",
	"unused-tools":    "Paying for tool definitions that are never used",
	"paid-nudges":     "Premium requests spent on prompts such as “continue”",
}
