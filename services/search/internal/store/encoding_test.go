package store

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

func TestATurnIsStoredWholeWithEachTextOnce(t *testing.T) {
	said := []*chroniclev1.Message{{Text: "Round the 退款 refunds"}, {Text: "Looking."}, {Text: "Rounded half-even."}}
	for name, turn := range map[string]*chroniclev1.Turn{
		"whole previews":    {Prompt: "Round the 退款 refunds", Response: "Rounded half-even.", Messages: said, Branch: "main"},
		"cut previews":      {Prompt: "Round the 退款", Response: "Rounded half", Messages: said, PromptLength: 20},
		"one of its own":    {Prompt: "/review", Response: "Rounded half-even.", Messages: said},
		"no response":       {Prompt: "Round the 退款", Messages: said},
		"nothing but these": {Prompt: "Round the 退款", Response: "Rounded half"},
	} {
		body, err := encodeTurn(turn)
		require.NoError(t, err)
		assert.Equal(t, 1, bytes.Count(body, []byte("Round the 退款")), name)
		assert.Equal(t, 1, bytes.Count(body, []byte("Rounded half")), name)
		plain, err := proto.Marshal(turn)
		require.NoError(t, err)
		for _, stored := range [][]byte{body, plain} {
			decoded, err := DecodeTurn(stored)
			require.NoError(t, err)
			assert.True(t, proto.Equal(turn, decoded), "%s: %v", name, decoded)
		}
	}
}

func TestAnExcerptOfNoMessageIsDamage(t *testing.T) {
	for _, excerpt := range []*storagev1.Excerpt{{Message: 1}, {Size: 3}} {
		body, _ := proto.Marshal(&chroniclev1.Turn{Messages: []*chroniclev1.Message{{Text: "ab"}}})
		body, _ = proto.MarshalOptions{}.MarshalAppend(body, &storagev1.Previews{Response: excerpt})
		_, err := DecodeTurn(body)
		assert.ErrorIs(t, err, ErrCorrupt)
	}
}
