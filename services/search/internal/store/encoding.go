package store

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"

	storagev1 "github.com/chronicle/chronicle/gen/chronicle/storage/v1"
	chroniclev1 "github.com/chronicle/chronicle/gen/chronicle/v1"
)

// The numbers of a turn's fields prompt and response.
const promptField, responseField = 7, 8

// encodeTurn returns a row's body. A turn's previews usually repeat its messages, and are then stored as excerpts of those.
func encodeTurn(turn *chroniclev1.Turn) ([]byte, error) {
	whole, err := proto.Marshal(turn)
	if err != nil {
		return nil, err
	}
	previews := &storagev1.Previews{Prompt: findExcerpt(turn, turn.GetPrompt()), Response: findExcerpt(turn, turn.GetResponse())}
	body := whole[:0]
	for rest := whole; len(rest) > 0; {
		field, _, size := protowire.ConsumeField(rest)
		if repeats := field == promptField && previews.GetPrompt() != nil || field == responseField && previews.GetResponse() != nil; !repeats {
			body = append(body, rest[:size]...)
		}
		rest = rest[size:]
	}
	return proto.MarshalOptions{}.MarshalAppend(body, previews)
}

// findExcerpt returns nil if no message starts with the preview.
func findExcerpt(turn *chroniclev1.Turn, preview string) *storagev1.Excerpt {
	for i, message := range turn.GetMessages() {
		if preview != "" && strings.HasPrefix(message.GetText(), preview) {
			return &storagev1.Excerpt{Message: uint32(i), Size: uint32(len(preview))}
		}
	}
	return nil
}

// DecodeTurn reads a row's body. A failure is ErrCorrupt.
func DecodeTurn(body []byte) (*chroniclev1.Turn, error) {
	turn, err := Decode[chroniclev1.Turn](body)
	if err != nil {
		return nil, err
	}
	previews, err := Decode[storagev1.Previews](turn.ProtoReflect().GetUnknown())
	if err != nil {
		return nil, err
	}
	turn.ProtoReflect().SetUnknown(nil)
	if !restore(&turn.Prompt, previews.GetPrompt(), turn) || !restore(&turn.Response, previews.GetResponse(), turn) {
		return nil, fmt.Errorf("%w: a preview is outside its turn's messages", ErrCorrupt)
	}
	return turn, nil
}

// restore sets a preview from its excerpt, if it has one. It reports false if the turn has no such text.
func restore(preview *string, excerpt *storagev1.Excerpt, turn *chroniclev1.Turn) bool {
	if excerpt == nil {
		return true
	}
	messages := turn.GetMessages()
	if int(excerpt.GetMessage()) >= len(messages) || int(excerpt.GetSize()) > len(messages[excerpt.GetMessage()].GetText()) {
		return false
	}
	*preview = messages[excerpt.GetMessage()].GetText()[:excerpt.GetSize()]
	return true
}

// Decode reads a stored message. A failure is ErrCorrupt.
func Decode[M any, P interface {
	*M
	proto.Message
}](body []byte) (*M, error) {
	message := new(M)
	if err := proto.Unmarshal(body, P(message)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrCorrupt, err)
	}
	return message, nil
}

// Digest returns a digest of a message. Stored messages have no maps, so their encoding is stable.
func Digest(message proto.Message) uint64 {
	encoded, _ := proto.Marshal(message) // every message here was decoded from valid input
	return xxhash.Sum64(encoded)
}

// DigestOf returns a digest of a list of digests.
func DigestOf(digests ...uint64) uint64 {
	var d xxhash.Digest
	d.Reset()
	var buffer [8]byte
	for _, digest := range digests {
		_, _ = d.Write(binary.LittleEndian.AppendUint64(buffer[:0], digest))
	}
	return d.Sum64()
}
