package rpc

import (
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/chronicle/chronicle/internal/session/limits"
)

// ErrTooManyParts is the refusal of a request that is within the limit on bytes, but would take far
// more memory than that: two bytes on the wire can stand for a struct of hundreds.
var ErrTooManyParts = fmt.Errorf("the request has more than %d nested messages and list entries", limits.MessageParts)

// deepest is far more nesting than any message of the API has.
const deepest = 100

// Decode reads a request that anyone may have sent. It drops unknown fields, in which a client
// could otherwise have text stored that the secret filter has never heard of.
func Decode(wire []byte, into proto.Message) error {
	if left := limits.MessageParts; len(wire) > 2*left && !fits(wire, into.ProtoReflect().Descriptor(), &left, deepest) {
		return ErrTooManyParts
	}
	return proto.UnmarshalOptions{DiscardUnknown: true, RecursionLimit: deepest}.Unmarshal(wire, into)
}

// fits counts a message's parts off a budget. What is malformed it leaves to the decoder.
func fits(wire []byte, message protoreflect.MessageDescriptor, left *int, depth int) bool {
	for len(wire) > 0 && depth > 0 {
		number, kind, tag := protowire.ConsumeTag(wire)
		if tag < 0 {
			break
		}
		size := protowire.ConsumeFieldValue(number, kind, wire[tag:])
		if size < 0 {
			break
		}
		if field := message.Fields().ByNumber(number); field != nil && kind == protowire.BytesType && (field.Message() != nil || field.IsList()) {
			value, _ := protowire.ConsumeBytes(wire[tag:])
			if *left--; *left < 0 || field.Message() != nil && !fits(value, field.Message(), left, depth-1) {
				return false
			}
		}
		wire = wire[tag+size:]
	}
	return true
}

// CheckJSON holds a request in JSON to the same limit as Decode does.
func CheckJSON(text []byte) error {
	// inList has an entry for each bracket that is open.
	var inList []bool
	for i, parts := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case '{', '[':
			if inList = append(inList, text[i] == '['); len(inList) > deepest {
				return fmt.Errorf("the request is nested past a depth of %d", deepest)
			}
			if len(inList) < 2 || !inList[len(inList)-2] {
				parts++
			}
		case '}', ']':
			inList = inList[:max(0, len(inList)-1)]
		case ',':
			if len(inList) > 0 && inList[len(inList)-1] {
				parts++
			}
		}
		if parts > limits.MessageParts {
			return ErrTooManyParts
		}
	}
	return nil
}
