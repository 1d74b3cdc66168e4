import "@mantine/dropzone/styles.css";
import { Button } from "@mantine/core";
import { Dropzone } from "@mantine/dropzone";
import { FileSpreadsheet } from "lucide-react";
import { useState } from "react";
import { useParams } from "react-router";
import { useRead } from "@/api";
import { EmptyState } from "@/ui/EmptyState";
import { Loaded } from "@/ui/Loading";
import { FileImport } from "./FileImport";
import { ImportFrame } from "./ImportFrame";

export default function ImportPage() {
  const { key = "" } = useParams();
  const form = useRead("records.form", { key });
  const [file, setFile] = useState<File>();
  if (file && form.data) return <FileImport definition={form.data} file={file} onAnother={() => setFile(undefined)} />;
  return (
    <ImportFrame definition={form.data ?? { Key: key }}>
      <Loaded query={form}>
        {() => (
          <Dropzone
            multiple={false}
            onDrop={([dropped]) => setFile(dropped)}
            inputProps={{ "aria-label": "File to import" }}
            radius="lg"
            mt="lg"
          >
            <EmptyState
              icon={FileSpreadsheet}
              title="Drop a CSV, Excel or JSON file here"
              action={<Button component="span">Choose a file</Button>}
            >
              You then match its columns to fields, and see what each row would do. Nothing is saved until you say so.
            </EmptyState>
          </Dropzone>
        )}
      </Loaded>
    </ImportFrame>
  );
}
