package inflight

// A Weight estimates the memory that serving a request takes. Write the request to it,
// decompressed, as JSON or protobuf.
type Weight int64

const (
	// A byte is held as it came, decoded, and encoded again for the next service.
	perByte = 4
	// A message of a few bytes decodes to a struct of hundreds. In JSON it has a brace or follows a
	// comma. In protobuf its length is a control character, which text seldom has.
	perMark = 64
)

// Write implements io.Writer.
func (w *Weight) Write(encoded []byte) (int, error) {
	marks := 0
	for _, b := range encoded {
		if b < ' ' || b == '{' || b == ',' {
			marks++
		}
	}
	*w += Weight(perByte*len(encoded) + perMark*marks)
	return len(encoded), nil
}
