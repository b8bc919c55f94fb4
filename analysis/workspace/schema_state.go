package workspace

type schemaState struct{}

func (*schemaState) bufferSet(*Workspace, *File) {}

func (*schemaState) pathChanged(*Workspace, string) {}
