package codex

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestQuestionsAndAnswersAreKeptUnlessTypedUnseen(t *testing.T) {
	got := readRecords(t, typed("# Files mentioned by the user:\n\n## a.go\n\n## My request for Codex:\nfire the kiln"),
		message("assistant", "Looking."),
		call("c1", "request_user_input", `{"questions":[{"id":"cone","question":"Which cone?"},{"id":"pin","question":"The door code?","isSecret":true}]}`),
		returned("c1", `{"answers":{"cone":{"answers":["Six"]},"pin":{"answers":["open sesame"]}}}`),
		message("assistant", "Fired."))
	var said []string
	for _, m := range got.Turns[0].GetMessages() {
		said = append(said, m.GetText())
	}
	assert.Equal(t, []string{"fire the kiln", "Looking.", "Which cone?\nThe door code?", "Six", "Fired."}, said)
}
