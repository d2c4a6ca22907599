package elastic

// A recordDocument is a document in the index of records.
type recordDocument struct {
	Kind string   `json:"kind"`
	ID   string   `json:"id"`
	Tags []string `json:"tags,omitempty"`
	Time int64    `json:"time"`
	Body []byte   `json:"body,omitempty"`
}
