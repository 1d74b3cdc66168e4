import ReactMarkdown, { type Components, defaultUrlTransform } from "react-markdown";
import remarkGfm from "remark-gfm";
import { attachmentScheme, Picture } from "./Picture";

const Outside = ({ href, children }: { href?: string; children?: React.ReactNode }) =>
  href ? (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  ) : (
    children
  );

const components: Components = {
  a: Outside,
  img: ({ src = "", alt = "" }) =>
    src.startsWith(attachmentScheme) ? (
      <Picture id={src.slice(attachmentScheme.length)} alt={alt} />
    ) : (
      <Outside href={src}>{alt || src}</Outside>
    ),
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
};

const isAttachment = (url: string) => url.startsWith(attachmentScheme) && /^[\da-f-]{36}$/i.test(url.slice(attachmentScheme.length));
const safeUrl = (url: string, attribute: string) => (attribute === "src" && isAttachment(url) ? url : defaultUrlTransform(url));

export default function RenderedMarkdown({ source }: { source: string }) {
  return (
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={components} urlTransform={safeUrl}>
      {source}
    </ReactMarkdown>
  );
}
