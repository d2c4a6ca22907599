package rpc

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"google.golang.org/protobuf/encoding/protowire"

	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
	"github.com/chronicle/chronicle/internal/session/limits"
)

func TestPartsAreCountedBeforeTheyAreDecoded(t *testing.T) {
	field := func(number protowire.Number, value []byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), value)
	}
	const turns, skills, prompt = 2, 20, 7
	withSkills := func(n int) []byte { return field(turns, bytes.Repeat(field(skills, nil), n)) }
	assert.NoError(t, Decode(withSkills(limits.MessageParts-1), &chroniclev1.Upload{}))
	assert.ErrorIs(t, Decode(withSkills(limits.MessageParts), &chroniclev1.Upload{}), ErrTooManyParts)
	assert.NoError(t, Decode(field(turns, field(prompt, bytes.Repeat(field(turns, nil), 1<<20))), &chroniclev1.Upload{}), "text that looks like messages")
	assert.Error(t, Decode(bytes.Repeat([]byte{0xff}, 1<<20), &chroniclev1.Upload{}))

	assert.ErrorIs(t, CheckJSON([]byte(`{"a":[`+strings.Repeat("{},", limits.MessageParts)+`{}]}`)), ErrTooManyParts)
	assert.NoError(t, CheckJSON([]byte(`{"a":["\"`+strings.Repeat("[{,", limits.MessageParts)+`"]}`)))
	assert.ErrorContains(t, CheckJSON([]byte(strings.Repeat("[", 101))), "depth")
}
