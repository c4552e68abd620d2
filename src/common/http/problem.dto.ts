import { ApiProperty, ApiResponse, ApiSchema, getSchemaPath } from '@nestjs/swagger';
import { Problem, type ProblemDocument, type ProblemKind } from '../problem.js';

type ProblemExamples = Partial<Record<ProblemKind, string>>;

@ApiSchema({ name: 'Problem', description: 'An RFC 9457 problem document.' })
export class ProblemResponse implements ProblemDocument {
  @ApiProperty({ description: 'Stable: programs may compare it.', example: 'urn:kurz:problem:invalid-request' })
  type!: string;

  @ApiProperty({ description: 'The same for every problem of this type.', example: 'The request is not valid' })
  title!: string;

  @ApiProperty({ type: 'integer', description: 'The HTTP status.', example: 400 })
  status!: number;

  @ApiProperty({ description: 'Names the field and the cause.', example: 'long_url is required' })
  detail!: string;
}

/** OpenAPI responses, by status, for problems given with an example of each one's detail. */
export function problemResponses(examples: ProblemExamples): Record<number, { description: string; content: object }> {
  const documents = Object.entries(examples).map(([kind, detail]) =>
    new Problem(kind as ProblemKind, detail).toDocument(),
  );
  const entries = documents.map((example) => {
    const titles = documents.filter(({ status }) => status === example.status).map(({ title }) => `${title}.`);
    const content = { 'application/problem+json': { schema: { $ref: getSchemaPath(ProblemResponse) }, example } };
    return [example.status, { description: titles.join(' Or: '), content }] as const;
  });
  return Object.fromEntries(entries);
}

export function ApiProblems(examples: ProblemExamples): MethodDecorator {
  return (...method) => {
    for (const [status, response] of Object.entries(problemResponses(examples))) {
      ApiResponse({ status: Number(status), ...(response as object) })(...method);
    }
  };
}
