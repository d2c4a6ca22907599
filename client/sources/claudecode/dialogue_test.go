package claudecode

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// heard reads records after one prompt, and returns what was said after that, as "ROLE KIND: text".
func heard(t *testing.T, records ...string) (all []string) {
	for _, turn := range readRecords(t, append([]string{user("fire the kiln")}, records...)...).Turns {
		for _, m := range turn.GetMessages() {
			role, kind := strings.TrimPrefix(m.GetRole().String(), "MESSAGE_ROLE_"), strings.TrimPrefix(m.GetKind().String(), "MESSAGE_KIND_")
			all = append(all, strings.Replace(role+" "+kind+": "+m.GetText(), " UNSPECIFIED", "", 1))
		}
	}
	return all[1:]
}

func queued(operation, text string) string {
	return fmt.Sprintf(`"type":"queue-operation","operation":%q,"content":%q`, operation, text)
}

func TestWhoSaidWhat(t *testing.T) {
	const refused = "The user doesn't want to proceed with this tool use. The tool use was rejected. To tell you how to proceed, the user said:\n"
	edit := uses("e", "Edit", `{"file_path":"a.go"}`)
	ask := uses("q", "AskUserQuestion", `{"questions":[{"question":"Which cone?"}]}`)
	for name, test := range map[string]struct{ records, want []string }{
		"every reply": {
			[]string{assistant("a", 1, says("The element is cracked.")), assistant("b", 1, says("Standing by."))},
			[]string{"AGENT: The element is cracked.", "AGENT: Standing by."},
		},
		"a plan":                        {[]string{uses("p", "ExitPlanMode", `{"plan":"1. Cool it"}`)}, []string{"AGENT PLAN: 1. Cool it"}},
		"the reason for a refusal":      {[]string{edit, result("e", refused+"not that shelf", true)}, []string{"USER REFUSAL: not that shelf"}},
		"a refusal with no reason":      {[]string{edit, result("e", "The user doesn't want to proceed with this tool use.", true)}, []string{}},
		"a file that quotes a refusal":  {[]string{edit, result("e", "log: the user said:\nhello", false)}, []string{}},
		"a wish to talk questions over": {[]string{edit, result("e", refused+"The user wants to clarify these questions.", true)}, []string{}},
		"an answer": {
			[]string{ask, result("q", "User has answered", false) + `,"toolUseResult":{"answers":{"Which cone?":"Six"}}`},
			[]string{"AGENT QUESTION: Which cone?", "USER ANSWER: Six"},
		},
		"text beside a result": {
			[]string{edit, `"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"e","content":"ok"},{"type":"text","text":"and the lid"}]}`},
			[]string{"USER INTERJECTION: and the lid"},
		},
		"a prompt taken up in mid-turn": {
			[]string{queued("enqueue", "slowly"), queued("remove", ""), assistant("a", 1, says("Slowing."))},
			[]string{"USER INTERJECTION: slowly", "AGENT: Slowing."},
		},
		"a queued prompt that waited": {[]string{queued("enqueue", "now glaze"), queued("dequeue", ""), user("now glaze")}, []string{"USER: now glaze"}},
		"a queued prompt taken back":  {[]string{queued("enqueue", "no, wait"), queued("popAll", "no, wait")}, []string{}},
		"a queued slash command":      {[]string{queued("enqueue", "/exit"), queued("remove", "")}, []string{"USER COMMAND: /exit"}},
		"a slash command": {
			[]string{user("<command-name>/model</command-name><command-args>opus</command-args>"), user("<local-command-stdout>set</local-command-stdout>")},
			[]string{"USER COMMAND: /model opus"},
		},
		"hooks and other agents": {
			[]string{
				user("Stop hook feedback:\nrun the tests"), user(`<teammate-message teammate_id="a">done</teammate-message>`),
				queued("enqueue", "<task-notification>done</task-notification>"), queued("remove", ""),
				queued("enqueue", "<agent-notification>done</agent-notification>"), queued("remove", ""),
			},
			[]string{},
		},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, heard(t, test.records...)) })
	}
}

func TestASearchSaysWhatItLookedFor(t *testing.T) {
	got := readRecords(t, user("find it"), uses("a", "Grep", `{"pattern":"func Fire"}`),
		uses("b", "WebFetch", `{"url":"https://example.com/cones"}`), uses("c", "WebSearch", `{"query":"cone six"}`))
	var targets []string
	for _, call := range got.Turns[0].GetToolCalls() {
		targets = append(targets, call.GetTarget())
	}
	assert.Equal(t, []string{"func Fire", "https://example.com/cones", "cone six"}, targets)
}
