package schema

// A lookup finds a built-in type's fields several times faster than a map, which
// would hash each key in full. Its size is a power of two, and it is never full.
type lookup []namedSchema

type namedSchema struct {
	name   string
	schema *Schema
}

func newLookup(properties map[string]*Schema) lookup {
	size := 1
	for size <= 3*len(properties) {
		size *= 2
	}
	l := make(lookup, size)
	for name, s := range properties {
		*l.slot(name) = namedSchema{name, s}
	}
	return l
}

// slot returns where a name is, or else the empty place where it would go.
func (l lookup) slot(name string) *namedSchema {
	at := len(name)
	if at > 0 {
		at += 7*int(name[0]) + 29*int(name[at-1])
	}
	for ; ; at++ {
		if entry := &l[at&(len(l)-1)]; entry.schema == nil || entry.name == name {
			return entry
		}
	}
}

func (o *object) property(name string) *Schema {
	if o.lookup != nil {
		return o.lookup.slot(name).schema
	}
	return o.properties[name]
}
