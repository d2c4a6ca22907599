package copilotcli

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatIsSaid(t *testing.T) {
	const (
		rejected = `"success":false,"error":{"message":"The user rejected this tool call. User feedback: use \"make\""}`
		plan     = "/h/.copilot/session-state/s1/plan.md"
	)
	for name, test := range map[string]struct {
		events []string
		want   []string
	}{
		"every reply": {
			[]string{`assistant.message {"content":"One."}`, `assistant.message {"content":"no","parentToolCallId":"p"}`,
				`assistant.reasoning {"content":"no"}`, `assistant.message {"content":"Two."}`, `session.task_complete {"summary":"Done."}`},
			[]string{"agent: One.", "agent: Two.", "agent: Done."}},
		"refusal": {[]string{tool("bash", `{}`, rejected)}, []string{`user refusal: use "make"`}},
		"refusal that is logged twice": {
			[]string{`permission.completed {"result":{"kind":"denied-interactively-by-user","feedback":"use \"make\""}}`, tool("bash", `{}`, rejected)},
			[]string{`user refusal: use "make"`}},
		"refusal with no reason": {[]string{tool("bash", `{}`, `"success":false,"error":{"message":"The user rejected this tool call."}`)}, nil},
		"refusal by a hook":      {[]string{`permission.completed {"result":{"kind":"denied-by-permission-request-hook","feedback":"no"}}`}, nil},
		"output that quotes one": {[]string{tool("view", `{}`, output("The user rejected this tool call. User feedback: no"))}, nil},
		"choice": {
			[]string{tool("ask_user", `{"question":"Which?","choices":["Gas","Wood"]}`, output("User selected: Wood"))},
			[]string{"agent question: Which?\n- Gas\n- Wood", "user answer: Wood"}},
		"form": {[]string{tool("ask_user", `{"message":"How hot?"}`, output("User responded: cone 6"))}, []string{"agent question: How hot?", "user answer: cone 6"}},
		"autopilot answers": {
			[]string{tool("ask_user", `{"question":"Which?"}`, output("User responded: The user is not available to respond."))}, []string{"agent question: Which?"}},
		"plan that is sent back": {
			[]string{tool("create", `{"path":"`+plan+`","file_text":"1. Load"}`, output("")), tool("exit_plan_mode", `{"summary":"Load it"}`,
				output("Plan not approved. User feedback:\n\nDry it first\n\nPlease update the plan based on this feedback and try again."))},
			[]string{"agent plan: 1. Load", "agent plan: Load it", "user refusal: Dry it first"}},
		"plan in a patch":     {[]string{tool("apply_patch", `"*** Add File: `+plan+`\n+1. Load\n+2. Fire\n*** End Patch"`, output(""))}, []string{"agent plan: 1. Load\n2. Fire\n"}},
		"a project's plan.md": {[]string{tool("create", `{"path":"/src/kiln/plan.md","file_text":"no"}`, output(""))}, nil},
		"slash command":       {[]string{`command.queued {"command":"/compact"}`}, []string{"user command: /compact"}},
		"notification":        {[]string{prompt("<system_notification>\nShell 1 ended\n</system_notification>")}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			got := readEvents(t, append([]string{prompt("a")}, test.events...)...)
			assert.Equal(t, append([]string{"user: a"}, test.want...), got.Said())
		})
	}
}

func TestPromptLosesOnlyTheBlocksAroundIt(t *testing.T) {
	for content, want := range map[string]string{
		"<current_datetime>x</current_datetime>\n\nfire it\n<system_reminder>y</system_reminder>":               "fire it",
		"fire it\n<reminder>y</reminder>\n<attachments>z</attachments>\n<userRequest>\nfire it\n</userRequest>": "fire it",
		"why is <reminder>y</reminder> here?": "why is <reminder>y</reminder> here?",
		"<reminders>mine</reminder>":          "<reminders>mine</reminder>",
	} {
		got := readEvents(t, prompt(content))
		assert.Equal(t, []string{want}, got.Prompts())
		assert.EqualValues(t, len(want), got.Turns[0].PromptLength)
	}
}
